file(GLOB_RECURSE sources CONFIGURE_DEPENDS parsers/*.cpp analysis/*.cpp render/*.cpp storage/*.cpp capture/*.cpp cli/*.cpp support/*.cpp fuzz/exercise.cpp fuzz/uses.cpp)
add_executable(heapscope_tests ${sources})
target_link_libraries(heapscope_tests PRIVATE heapscope_capture heapscope_hp2ps heapscope_storage Catch2::Catch2WithMain nlohmann_json::nlohmann_json protozero)
target_include_directories(heapscope_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(heapscope_tests PRIVATE
  HEAPSCOPE_ROOT="${PROJECT_SOURCE_DIR}" HEAPSCOPE_PROGRAM="$<TARGET_FILE:heapscope>")
# Tests run once, so compiling them quickly is worth more than running them quickly.
target_compile_options(heapscope_tests PRIVATE -O0)
set_target_properties(heapscope_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 16)
add_dependencies(heapscope_tests heapscope heapscope_manuals)
add_test(NAME heapscope_tests COMMAND heapscope_tests)

# Only the readers, so that a build with ThreadSanitizer is quick.
add_executable(heapscope_thread_tests EXCLUDE_FROM_ALL parsers/threads_test.cpp support/support.cpp)
target_link_libraries(heapscope_thread_tests PRIVATE heapscope_parsers Catch2::Catch2WithMain nlohmann_json::nlohmann_json)
target_include_directories(heapscope_thread_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(heapscope_thread_tests PRIVATE HEAPSCOPE_ROOT="${PROJECT_SOURCE_DIR}" HEAPSCOPE_PROGRAM="")

add_executable(heapscope_generate EXCLUDE_FROM_ALL benchmark/generate.cpp)
target_link_libraries(heapscope_generate PRIVATE heapscope_parsers)
target_include_directories(heapscope_generate PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
add_dependencies(heapscope_generate heapscope)

add_executable(heapscope_fuzz EXCLUDE_FROM_ALL fuzz/main.cpp fuzz/exercise.cpp fuzz/uses.cpp)
target_link_libraries(heapscope_fuzz PRIVATE heapscope_hp2ps heapscope_storage)
target_include_directories(heapscope_fuzz PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_options(heapscope_fuzz PRIVATE -fsanitize=fuzzer)
