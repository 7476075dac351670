"""Finding faces and their eyes in photos. OpenCV is imported only when a detector runs."""

from lglg.detection.cascade import CascadeDetector
from lglg.detection.face import Detector, Face
from lglg.detection.yunet import YuNetDetector

__all__ = ["CascadeDetector", "Detector", "Face", "YuNetDetector"]
