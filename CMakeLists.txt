cmake_minimum_required(VERSION 3.22)
project(thew LANGUAGES CXX)

option(THEW_TESTS "Build the C++ tests, which need GoogleTest" OFF)
option(THEW_UNITY "Compile the bindings as one file, and the tests as another" ON)
option(THEW_WARNINGS_AS_ERRORS "Fail on any compiler warning" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
include(cmake/Dependencies.cmake)

# No fused or reordered arithmetic: every build of the same source gives the same bits.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off
                    -fno-math-errno)
if(THEW_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()

# The core: plain structs in, no files, no Python.
file(GLOB_RECURSE core_files CONFIGURE_DEPENDS cpp/*.cpp cpp/*.h cpp/*.inc)
list(FILTER core_files EXCLUDE REGEX "/cpp/bindings/|/allocation_counter.cpp$")
set(fingerprint_source ${CMAKE_BINARY_DIR}/fingerprint.cpp)
add_custom_command(
  OUTPUT ${fingerprint_source}
  COMMAND
    ${CMAKE_COMMAND} "-DFILES=${core_files};${CMAKE_CURRENT_LIST_FILE}"
    "-DTOOLS=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} ${CMAKE_SYSTEM_PROCESSOR} ${CMAKE_CXX_FLAGS} $<CONFIG> ${MUJOCO_VERSION} ${Eigen3_VERSION}"
    -DOUTPUT=${fingerprint_source} -P ${PROJECT_SOURCE_DIR}/cmake/Fingerprint.cmake
  DEPENDS ${core_files} cmake/Fingerprint.cmake
  VERBATIM)
add_library(thew STATIC ${core_files} ${fingerprint_source})
target_include_directories(thew PUBLIC cpp)
target_link_libraries(thew PUBLIC Eigen3::Eigen PRIVATE mujoco)
set_target_properties(thew PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_precompile_headers(thew PRIVATE <Eigen/Core> <Eigen/Geometry> <algorithm> <sstream> <map> <vector>)

file(GLOB binding_files CONFIGURE_DEPENDS cpp/bindings/*.cpp)
pybind11_add_module(_core NO_EXTRAS ${binding_files})
target_link_libraries(_core PRIVATE thew)
target_compile_options(_core PRIVATE -O1)
set_target_properties(_core PROPERTIES INSTALL_RPATH "$ORIGIN/../mujoco" UNITY_BUILD ${THEW_UNITY})
install(TARGETS _core DESTINATION thew)

include(CheckCXXSymbolExists)
check_cxx_symbol_exists(__GLIBC__ features.h THEW_HAS_GLIBC)
if(THEW_HAS_GLIBC)
  add_library(allocation_counter SHARED cpp/sim/allocation_counter.cpp)
  install(TARGETS allocation_counter DESTINATION thew)
endif()

install(DIRECTORY models/ DESTINATION thew/_presets FILES_MATCHING PATTERN "*.toml")
install(DIRECTORY controllers DESTINATION thew/_presets FILES_MATCHING PATTERN "*.toml")

if(THEW_TESTS)
  add_subdirectory(tests/cpp)
endif()
