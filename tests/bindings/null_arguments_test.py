"""Calls every function of the C API with nothing but nulls and zeros: null_arguments_test.py LIBRARY HEADER"""

import ctypes
import re
import sys
import unittest
from pathlib import Path

LIBRARY, HEADER = (sys.argv.pop(1) for _ in range(2))


class NullArguments(unittest.TestCase):
    def test_every_function_is_there_and_refuses_them(self) -> None:
        library = ctypes.CDLL(LIBRARY)
        library.sinew_error_message.restype = ctypes.c_char_p
        functions = re.findall(r"SINEW_C_API (sinew_status|void) (\w+)\(([^)]*)\)", Path(HEADER).read_text())
        self.assertGreater(len(functions), 60)
        for result, name, parameters in functions:
            with self.subTest(name):
                kinds = [ctypes.c_float if re.match(r"\s*float \w+$", one) else ctypes.c_void_p for one in parameters.split(",")]
                status = getattr(library, name)(*(kind(0) for kind in kinds))
                if result != "void":
                    self.assertEqual(status, 1)
                    self.assertRegex(library.sinew_error_message(), b"^`[a-z]+` is null$")


if __name__ == "__main__":
    unittest.main()
