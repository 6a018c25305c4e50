"""The figures behind hints and reviews. docs/coach.md explains them."""
