"""The cog, texts and coaching of Mäxchen."""
