def widget(elements, name):
    """The widget that shows a setting. Its key ends in the language and an edition."""
    (found,) = (each for each in elements if (each.key or "").rsplit("-", 2)[0] == f"widget-{name}")
    return found
