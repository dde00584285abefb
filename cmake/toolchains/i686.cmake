# 32-bit x86 Linux, with Debian's cross compiler. A 64-bit kernel runs the tests, through that compiler's loader.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR i686)
set(CMAKE_C_COMPILER i686-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER i686-linux-gnu-g++)
set(CMAKE_EXE_LINKER_FLAGS_INIT
    "-Wl,--dynamic-linker=/usr/i686-linux-gnu/lib/ld-linux.so.2,--disable-new-dtags,-rpath=/usr/i686-linux-gnu/lib")
include(${CMAKE_CURRENT_LIST_DIR}/own_dependencies.cmake)
