"""The books and pictures that are shown until the user names folders of their own."""
