"""Each module here measures one thing beside its peer or baseline. `python -m benchmarks` lists them."""
