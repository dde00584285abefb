option(SINEW_BUILD_VIEWER "Build `sinew view`, which needs SDL2 and Dear ImGui" ON)

sinew_find(fmt::fmt fmt 9)

# Includes run one way: cli -> viewer -> app. None of it is part of the API.
add_subdirectory(app)
if(TARGET sinew_window)
    add_subdirectory(viewer)
endif()
add_subdirectory(cli)
