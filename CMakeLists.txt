cmake_minimum_required(VERSION 3.22)
project(heapscope VERSION 0.2.0 DESCRIPTION "Charts, summaries and leak checks for GHC profiles" LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Most of a compilation goes into the headers that a layer's files share, so each layer is compiled in a few pieces.
set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile files together; OFF makes a first build slower and later ones quicker")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 32 CACHE STRING "How many files are compiled together")

option(HEAPSCOPE_WERROR "Treat warnings in the product's source as errors" OFF)
set(HEAPSCOPE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
if(HEAPSCOPE_SANITIZE)
  add_compile_options(-fsanitize=${HEAPSCOPE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer
                      -D_GLIBCXX_ASSERTIONS
                      $<$<CXX_COMPILER_ID:Clang>:-fsanitize-ignorelist=${PROJECT_SOURCE_DIR}/tests/undefined.supp>)
  add_link_options(-fsanitize=${HEAPSCOPE_SANITIZE})
endif()

include(cmake/Dependencies.cmake)
include(cmake/Layer.cmake)

add_layer(parsers
  PUBLIC tsl::robin_map fmt::fmt Threads::Threads
  PRIVATE Boost::headers PkgConfig::elfutils PkgConfig::glib PkgConfig::rapidjson PkgConfig::xxhash PkgConfig::zstd protozero ZLIB::ZLIB Iconv::Iconv)
add_layer(analysis PUBLIC heapscope_parsers PRIVATE Boost::headers)
add_layer(render PUBLIC heapscope_analysis PRIVATE PkgConfig::deflate PkgConfig::pangocairo PkgConfig::rapidjson protozero ZLIB::ZLIB)
include(cmake/Page.cmake)
add_layer(storage PUBLIC heapscope_analysis PRIVATE nlohmann_json::nlohmann_json tomlplusplus)
add_layer(hp2ps PUBLIC heapscope_render PRIVATE Boost::headers)
add_layer(capture PUBLIC heapscope_parsers PRIVATE PkgConfig::glib)
add_layer(cli PUBLIC heapscope_capture heapscope_render heapscope_storage heapscope_hp2ps CLI11::CLI11)
target_compile_definitions(heapscope_cli PRIVATE HEAPSCOPE_VERSION="${PROJECT_VERSION}")
# CLI11 is slow to compile, so the layer that uses it is compiled in one piece.
set_target_properties(heapscope_cli PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

add_executable(heapscope cli/main.cpp)
target_link_libraries(heapscope PRIVATE heapscope_cli)

add_subdirectory(packaging)

find_package(Catch2 QUIET)
if(Catch2_FOUND)
  enable_testing()
  add_subdirectory(tests)
endif()
