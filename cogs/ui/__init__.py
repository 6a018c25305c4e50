"""Building blocks of messages: content, components, names, dice, charts and translations."""
