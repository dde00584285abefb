# A project without C++, which takes the C API's shared library from an installation.
cmake_minimum_required(VERSION 3.25)
project(c_consumer C)

find_package(sinew 0.1 REQUIRED COMPONENTS c_shared)
add_executable(play ../../../../examples/c/play.c)
target_link_libraries(play PRIVATE sinew::c_shared)
