# add_layer(NAME <arguments of target_link_libraries>) makes the folder NAME into the library heapscope_NAME.
# Its include path holds a link to that folder alone, so an #include of a later layer does not compile.
function(add_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/(main\\.cpp$|node_modules/)")
  set(target heapscope_${name})
  add_library(${target} STATIC ${sources})

  set(view ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${view})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${name} ${view}/${name} SYMBOLIC)
  target_include_directories(${target} PUBLIC ${view})

  target_link_libraries(${target} ${ARGN})
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                                           $<$<BOOL:${HEAPSCOPE_WERROR}>:-Werror>)
  # GCC 12 sees overlapping copies in correct std::string code (GCC bug 105329).
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
endfunction()
