cmake_minimum_required(VERSION 3.25)
project(formats CXX)

add_subdirectory(${SINEW_FOLDER} sinew)
add_executable(formats main.cpp)
target_link_libraries(formats PRIVATE sinew::io)
