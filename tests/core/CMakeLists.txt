sinew_add_tests(core
    SOURCES bake_test.cpp basics_test.cpp camera_test.cpp clip_baking_test.cpp executor_test.cpp normals_test.cpp
        out_of_memory_test.cpp tangents_test.cpp to_data_test.cpp validate_test.cpp
    LIBRARIES sinew_cooked_test_support sinew_test_heap_counter)
