"""What `overhand doctor` looks at."""
