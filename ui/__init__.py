"""What the pages share: settings, controls, figures, the player and translations."""
