cmake_minimum_required(VERSION 3.22)

# pyproject.toml has the version, and that of MuJoCo.
file(READ pyproject.toml pyproject)
string(REGEX MATCH "\nversion = \"([0-9.]+)" _ "${pyproject}")
project(thew VERSION ${CMAKE_MATCH_1} LANGUAGES CXX)
string(REGEX MATCH "mujoco==([0-9.]+)" _ "${pyproject}")
set(MUJOCO_VERSION ${CMAKE_MATCH_1})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

option(THEW_PYTHON "Build the Python package and its viewer, and not the C++ library" OFF)
if(SKBUILD)
  set(THEW_PYTHON ON)
endif()
option(THEW_TESTS "Build the C++ tests, which need GoogleTest and THEW_PYTHON" OFF)
option(THEW_REQUIRE_VIEWER "Fail, and not just warn, without Dear ImGui and GLFW" OFF)
option(THEW_UNITY "Compile each layer of the core, each module, and the tests, as one file" ON)
option(THEW_TIDY "Configure for clang-tidy, and not for a build" OFF)
set(THEW_SANITIZE "" CACHE STRING "Sanitizers for the C++ tests, such as address,undefined")
option(THEW_WARNINGS_AS_ERRORS "Fail on any compiler warning" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(Threads REQUIRED)
include(cmake/Dependencies.cmake)

# No fused or reordered arithmetic: every build of the same source gives the same bits.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off
                    -fno-math-errno)
if(THEW_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()

if(THEW_SANITIZE)
  add_compile_options(-fsanitize=${THEW_SANITIZE} -fno-sanitize-recover=all -O1)
  # In Eigen's templates, these checks of every pointer would double the time of the build, and its
  # vector code and unrolling would add a third. AddressSanitizer still sees a null or a wild pointer.
  add_compile_definitions(EIGEN_DONT_VECTORIZE EIGEN_UNROLLING_LIMIT=0)
  add_compile_options(-fno-sanitize=null,alignment,object-size,pointer-overflow,vptr
                      -fno-sanitize-address-use-after-scope)
  add_link_options(-fsanitize=${THEW_SANITIZE})
endif()

# The core, which has no Python in it. Its presets are built in.
file(GLOB_RECURSE core_files CONFIGURE_DEPENDS cpp/*.cpp cpp/*.h cpp/*.inc)
list(FILTER core_files EXCLUDE REGEX "/cpp/(api|bindings)/|/allocation_counter.cpp$")
file(GLOB preset_files CONFIGURE_DEPENDS models/*/*.toml controllers/*.toml)
set(presets_source ${CMAKE_BINARY_DIR}/presets.cpp)
add_custom_command(
  OUTPUT ${presets_source}
  COMMAND ${CMAKE_COMMAND} "-DFILES=${preset_files}" -DOUTPUT=${presets_source} -P
          ${PROJECT_SOURCE_DIR}/cmake/Presets.cmake
  DEPENDS ${preset_files} cmake/Presets.cmake
  VERBATIM)
file(GLOB skill_files CONFIGURE_DEPENDS controllers/*.skill controllers/*.gait)
set(skills_source ${CMAKE_BINARY_DIR}/skills.cpp)
add_custom_command(
  OUTPUT ${skills_source}
  COMMAND ${CMAKE_COMMAND} "-DFILES=${skill_files}" -DOUTPUT=${skills_source} -P
          ${PROJECT_SOURCE_DIR}/cmake/Skills.cmake
  DEPENDS ${skill_files} cmake/Skills.cmake
  VERBATIM)
set(fingerprint_source ${CMAKE_BINARY_DIR}/fingerprint.cpp)
add_custom_command(
  OUTPUT ${fingerprint_source}
  COMMAND
    ${CMAKE_COMMAND} "-DFILES=${core_files};${preset_files};${skill_files};${CMAKE_CURRENT_LIST_FILE}"
    "-DTOOLS=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} ${CMAKE_SYSTEM_PROCESSOR} ${CMAKE_CXX_FLAGS} $<CONFIG> ${MUJOCO_VERSION} ${Eigen3_VERSION}"
    -DOUTPUT=${fingerprint_source} -P ${PROJECT_SOURCE_DIR}/cmake/Fingerprint.cmake
  DEPENDS ${core_files} ${preset_files} ${skill_files} cmake/Fingerprint.cmake
  VERBATIM)
set(generated_sources ${presets_source} ${skills_source} ${fingerprint_source})
list(FILTER core_files EXCLUDE REGEX "/cpp/planning/kernel/")
add_library(thew STATIC ${core_files} ${generated_sources})
set_source_files_properties(${generated_sources} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
include(cmake/Kernels.cmake)
target_include_directories(thew PUBLIC cpp)
target_link_libraries(thew PUBLIC Eigen3::Eigen nlohmann_json::nlohmann_json PRIVATE mujoco Threads::Threads)
set_target_properties(thew PROPERTIES CXX_VISIBILITY_PRESET hidden UNITY_BUILD ${THEW_UNITY}
                                      UNITY_BUILD_MODE GROUP)
foreach(file IN LISTS core_files)
  cmake_path(GET file PARENT_PATH folder)
  cmake_path(GET folder FILENAME group)
  # Most of a file's time goes on Eigen's templates, which a folder then instantiates only once. An
  # ability is compiled alone, so that a change to one is quick to try.
  if(THEW_TIDY OR THEW_SANITIZE OR NOT group STREQUAL abilities)
    set_source_files_properties(${file} PROPERTIES UNITY_GROUP ${group})
  endif()
endforeach()
# Most of a file's compile time goes on Eigen, and on the vector types that the lowest layer makes
# of it. clang-tidy cannot read GCC's precompiled headers.
if(NOT THEW_TIDY)
  target_precompile_headers(thew PRIVATE cpp/physics/engine.h <map> <set> <sstream>)
endif()

function(thew_reuse_headers target)
  if(NOT THEW_TIDY)
    target_precompile_headers(${target} REUSE_FROM thew)
  endif()
endfunction()

add_subdirectory(library)
if(NOT THEW_PYTHON)
  return()
endif()

# An extension module of the package. Nothing in one is hot, so it is built for a short compile.
function(thew_add_module name)
  pybind11_add_module(${name} NO_EXTRAS ${ARGN})
  target_compile_options(${name} PRIVATE -O1)
  thew_reuse_headers(${name})
  set_target_properties(${name} PROPERTIES INSTALL_RPATH "$ORIGIN/../mujoco"
                                           UNITY_BUILD ${THEW_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  install(TARGETS ${name} DESTINATION thew)
endfunction()

file(GLOB binding_files CONFIGURE_DEPENDS cpp/bindings/*.cpp)
thew_add_module(_core ${binding_files})
target_link_libraries(_core PRIVATE thew)

add_subdirectory(viewer)

include(CheckCXXSymbolExists)
check_cxx_symbol_exists(__GLIBC__ features.h THEW_HAS_GLIBC)
if(THEW_HAS_GLIBC)
  add_library(allocation_counter SHARED cpp/sim/allocation_counter.cpp)
  install(TARGETS allocation_counter DESTINATION thew)
endif()

install(DIRECTORY examples/ DESTINATION thew/_examples FILES_MATCHING PATTERN "*.py")

if(THEW_TESTS)
  add_subdirectory(tests/cpp)
endif()
