"""The user's books and pictures, which are only ever read."""
