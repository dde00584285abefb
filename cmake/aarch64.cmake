# Debian's cross compiler, with tests run by qemu-user. SINEW_ARM64_ROOT in the environment is a folder that the arm64
# packages of Highway and GoogleTest have been unpacked in, as `./run test --all` does.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_CXX_FLAGS_INIT -Wno-psabi)
set(CMAKE_PREFIX_PATH $ENV{SINEW_ARM64_ROOT}/usr)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L /usr/aarch64-linux-gnu)
