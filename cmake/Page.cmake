# The page becomes a C++ source file. A source archive holds that file, so it builds without Node or a network.
set(bundle ${PROJECT_SOURCE_DIR}/render/page/bundle.cpp)

# A checkout bundles render/web. npm's packages go into the build folder, so the checkout stays clean.
if(NOT EXISTS ${bundle})
  find_program(NODE_PROGRAM node REQUIRED)
  find_program(NPM_PROGRAM npm REQUIRED)
  set(web ${PROJECT_SOURCE_DIR}/render/web)
  set(web_build ${PROJECT_BINARY_DIR}/web)
  file(GLOB web_sources CONFIGURE_DEPENDS ${web}/*.ts ${web}/*/*.css ${web}/page.html ${web}/components/*.ts
                                          ${web}/model/*.ts ${web}/sections/*.ts)
  file(MAKE_DIRECTORY ${web_build})

  add_custom_command(
    OUTPUT ${web_build}/installed
    COMMAND ${CMAKE_COMMAND} -E copy ${web}/package.json ${web}/package-lock.json .
    COMMAND ${NPM_PROGRAM} ci --omit=dev --ignore-scripts --no-audit --no-fund --no-update-notifier --loglevel=error
    COMMAND ${CMAKE_COMMAND} -E touch installed
    DEPENDS ${web}/package-lock.json
    WORKING_DIRECTORY ${web_build}
    COMMENT "Installing the page's npm packages"
    VERBATIM)
  add_custom_command(
    OUTPUT ${web_build}/bundle.cpp
    COMMAND ${NODE_PROGRAM} ${web}/bundle.js
    DEPENDS ${web_build}/installed ${web}/bundle.js ${web_sources}
    WORKING_DIRECTORY ${web_build}
    COMMENT "Bundling the page"
    VERBATIM)
  set(bundle ${web_build}/bundle.cpp)
  target_sources(heapscope_render PRIVATE ${bundle})
endif()
set_source_files_properties(${bundle} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -Wno-overlength-strings)
