"""The worst block's relative error of GLG against the float64 reference, over folders of faces.

python bench/precision.py FOLDER...
"""

import sys
from pathlib import Path

import lglg
from lglg.images import find_images, read_image

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import reference


def error(path):
    image = read_image(path)
    expected = reference.glg_blocks(image)
    return reference.worst_error(lglg.GLG().transform(image).reshape(expected.shape), expected)


if __name__ == "__main__":
    for folder in sys.argv[1:]:
        errors = [error(path) for path in find_images(folder)]
        print(f"{folder}: {max(errors):.1e} over {len(errors)} faces")
