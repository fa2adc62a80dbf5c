"""Pictures with faces at known places, made from the public-domain portraits."""

import cv2
import numpy as np

from famgui.domain.box import Box
from famgui.media.pictures import open_picture

# In pixels; model-labelled.
FACES = {
    "astronaut": Box(181, 65, 89, 111),
    "biden": Box(424, 171, 289, 401),
    "grace_hopper": Box(174, 108, 186, 228),
    "obama": Box(378, 86, 239, 329),
    "obama2": Box(189, 240, 286, 385),
    "obama3": Box(638, 242, 278, 387),
}


def picture(pixels):
    return open_picture(cv2.imencode(".jpg", cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR))[1].tobytes(), "a.jpg")


def found_at(faces, box):
    return [face for face in faces if face.box.overlap(box) > 0.5]


class Studio:
    def __init__(self, portraits):
        self.pixels = {name: cv2.imread(str(path), cv2.IMREAD_COLOR_RGB) for name, path in portraits.items()}

    def box(self, name):
        return Box(*np.divide(FACES[name], self.pixels[name].shape[1::-1] * 2))

    def scene(self, size, *heads):
        """Each head is a name, its face's centre and its width in pixels. Gives the faces' boxes too."""
        pixels, boxes = np.full((size[1], size[0], 3), (90, 110, 120), np.uint8), []
        for name, (x, y), width in heads:
            face = FACES[name]
            scale = width / face.width
            source = cv2.resize(self.pixels[name], None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
            left, top = max(0, x - width * 4 // 5), max(0, y - width)
            area = pixels[top : y + width, left : x + width * 4 // 5]
            shift = [[1, 0, x - left - face.centre[0] * scale], [0, 1, y - top - face.centre[1] * scale]]
            area[:] = cv2.warpAffine(source, np.array(shift), area.shape[1::-1])
            height = face.height * scale
            boxes.append(Box(*np.divide((x - width / 2, y - height / 2, width, height), size * 2)).clipped())
        return pixels, boxes
