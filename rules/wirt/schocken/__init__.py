"""The advisors and solvers for original Schocken and pub Schocken."""
