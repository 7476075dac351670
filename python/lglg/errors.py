"""The errors that lglg raises for bad input."""


class InputError(ValueError):
    """Input that cannot be used. The message names the item and the cause."""


class ImageError(InputError):
    """An image that cannot be read, or that shows nothing to recognise."""


class GalleryFileError(InputError):
    """A gallery file that is damaged, foreign or too new."""


class GalleryChangedError(GalleryFileError):
    """A save that was refused because it would discard someone else's changes."""
