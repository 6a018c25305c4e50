"""The advisor for Mäxchen, its equilibrium and its opponent model."""
