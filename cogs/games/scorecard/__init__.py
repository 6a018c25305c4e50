"""The base cog, texts and coaching shared by Kniffel and Knobel."""
