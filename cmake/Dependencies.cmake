# Every library comes from the system's packages; scripts/install-packages names them.
find_package(Boost 1.74 CONFIG REQUIRED)
find_package(CLI11 2.1 CONFIG REQUIRED)
find_package(fmt 8 CONFIG REQUIRED)
find_package(Iconv REQUIRED)
find_package(nlohmann_json 3.10 CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(tsl-robin-map CONFIG REQUIRED)
find_package(ZLIB REQUIRED)

find_path(protozero_INCLUDE_DIR protozero/pbf_writer.hpp REQUIRED)
add_library(protozero INTERFACE IMPORTED)
target_include_directories(protozero INTERFACE ${protozero_INCLUDE_DIR})

# Used as headers only, which saves loading one more library at every start.
find_path(tomlplusplus_INCLUDE_DIR toml++/toml.h REQUIRED)
add_library(tomlplusplus INTERFACE IMPORTED)
target_include_directories(tomlplusplus INTERFACE ${tomlplusplus_INCLUDE_DIR})

pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(elfutils REQUIRED IMPORTED_TARGET libdw libelf)
pkg_check_modules(glib REQUIRED IMPORTED_TARGET glib-2.0)
pkg_check_modules(pangocairo REQUIRED IMPORTED_TARGET pangocairo>=1.50 cairo>=1.16 libpng>=1.6)
pkg_check_modules(rapidjson REQUIRED IMPORTED_TARGET RapidJSON)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash>=0.8)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
