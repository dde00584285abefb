# The panels and controls of `sinew view`. It is given a model or a scene, and knows no file or option.
add_library(sinew_viewer STATIC model_viewer.cpp playback.cpp scene_viewer.cpp viewer.cpp widgets.cpp)
sinew_configure_target(sinew_viewer)
sinew_limit_optimization(sinew_viewer 1)
target_link_libraries(sinew_viewer PUBLIC sinew_window PRIVATE fmt::fmt)
