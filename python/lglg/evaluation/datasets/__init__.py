"""Readers that turn folders, lists and the user's copies of public data sets into protocols."""

from lglg.evaluation.datasets.ar import ar
from lglg.evaluation.datasets.eyes import with_eyes
from lglg.evaluation.datasets.feret import feret, feret_occlusion
from lglg.evaluation.datasets.folders import from_folders, read_folder, read_person
from lglg.evaluation.datasets.lists import ImageList, read_list
from lglg.evaluation.datasets.orl import orl
from lglg.evaluation.datasets.yaleb import yaleb

__all__ = [
    "ImageList",
    "ar",
    "feret",
    "feret_occlusion",
    "from_folders",
    "orl",
    "read_folder",
    "read_list",
    "read_person",
    "with_eyes",
    "yaleb",
]
