"""Model files with one wrong index, size or link, and a checksum that is right."""

import copy
import math

import numpy as np

from comite.models.storage import container


def damaged_copies(source, path, count, seed=0):
    document, arrays = container.read(source)
    rng = np.random.default_rng(seed)
    while count:
        objects, content = copy.deepcopy(document["objects"]), bytearray(arrays)
        number = int(rng.integers(len(objects)))
        kind, parts = objects[number]["kind"], objects[number]["parts"]
        if _change_array(parts, content, rng) if kind == "array" else _change_link(parts, number, rng):
            container.write(path, document | {"objects": objects}, content)
            count -= 1
            yield path


def _change_array(parts, content, rng):
    size = math.prod(parts["shape"])
    if size and "int" in parts["type"] and rng.random() < 0.6:
        cells = np.frombuffer(content, parts["type"], size, parts["start"])
        cells[rng.integers(size)] = np.array(rng.choice([-7, -1, 0, 3, 250, 10**6])).astype(cells.dtype)
    elif size:
        axis = int(rng.integers(len(parts["shape"])))
        parts["shape"][axis] = int(rng.integers(parts["shape"][axis]))
    return size


def _change_link(parts, number, rng):
    names = [
        name for name, own in parts.items() if type(own) is int or (type(own) is dict and "object" in own)
    ]
    if names:
        name = rng.choice(names)
        other = int(rng.choice([-1, 0, 1, 2, 99]))
        parts[name] = other if type(parts[name]) is int else {"object": int(rng.integers(number))}
    return names
