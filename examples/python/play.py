"""Plays a model's first clip for half a second, and skins it, through ctypes: play.py LIBRARY MODEL

LIBRARY is libsinew.so, libsinew.dylib or sinew.dll.
"""

import ctypes
import sys
from ctypes import byref, c_char_p, c_float, c_size_t, c_uint32, c_void_p


class Stream(ctypes.Structure):
    _fields_ = [("data", c_void_p), ("stride", c_size_t), ("count", c_size_t)]


class Targets(ctypes.Structure):
    _fields_ = [("size", c_size_t), ("positions", Stream), ("normals", Stream), ("tangents", Stream)]


class SinewError(Exception):
    pass


class Sinew:
    def __init__(self, path: str) -> None:
        self.library = ctypes.CDLL(path)
        self.library.sinew_error_message.restype = c_char_p

    def call(self, name: str, *arguments: object) -> None:
        """Numbers must be wrapped in their C types."""
        if getattr(self.library, f"sinew_{name}")(*arguments) != 0:
            raise SinewError(self.library.sinew_error_message().decode(errors="replace"))

    def handle(self, name: str, *arguments: object) -> c_void_p:
        """For the functions whose last argument gets a handle."""
        handle = c_void_p()
        self.call(name, *arguments, byref(handle))
        return handle


def skin(sinew: Sinew, model: c_void_p) -> list[list[float]]:
    count, indices = c_size_t(), c_size_t()
    sinew.call("physique_counts", sinew.handle("model_physique", model), byref(count), byref(indices))
    positions = (c_float * 3 * count.value)()
    targets = Targets(ctypes.sizeof(Targets), Stream(ctypes.addressof(positions), 12, count))
    sinew.call("model_skin", model, byref(targets))
    return [list(position) for position in positions]


def main(library: str, file: str) -> None:
    sinew = Sinew(library)
    core = sinew.handle("core_load_files", byref(c_char_p(file.encode())), c_size_t(1), None)
    model = sinew.handle("model_create", core, None)
    sinew.library.sinew_core_destroy(core)  # the model keeps it alive
    try:
        sinew.call("mixer_cross_fade", sinew.handle("model_mixer", model), c_uint32(0), c_float(0), None)
        for seconds in (0, 0.5):  # a first cycle starts its clock in its first update
            sinew.call("model_update", model, c_float(seconds))
        positions = skin(sinew, model)
        print(f"{len(positions)} vertices reach y = {max(y for _, y, _ in positions):.2f}")
    finally:
        sinew.library.sinew_model_destroy(model)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    try:
        main(*sys.argv[1:])
    except (OSError, SinewError) as error:
        sys.exit(f"error: {error}")
