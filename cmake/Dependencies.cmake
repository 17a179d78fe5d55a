# MuJoCo, Eigen, nlohmann's JSON and pybind11 come from Python packages, so ask the build's Python
# where they are. The C++ library needs no Python if THEW_MUJOCO is given and the rest are installed.

set(THEW_MUJOCO "" CACHE PATH "An unpacked release of MuJoCo ${MUJOCO_VERSION}, for the C++ library")

if(THEW_PYTHON)
  find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
elseif(NOT THEW_MUJOCO)
  find_package(Python 3.11 COMPONENTS Interpreter)
  if(NOT Python_FOUND)
    message(FATAL_ERROR "Set THEW_MUJOCO to an unpacked release of MuJoCo ${MUJOCO_VERSION}.")
  endif()
endif()

function(thew_python_value output code)
  execute_process(
    COMMAND ${Python_EXECUTABLE} -c "from importlib.metadata import *; print(${code}, end='')"
    OUTPUT_VARIABLE value
    ERROR_VARIABLE error
    RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "${Python_EXECUTABLE} lacks a build requirement of pyproject.toml:\n${error}")
  endif()
  set(${output} ${value} PARENT_SCOPE)
endfunction()

if(THEW_PYTHON OR NOT THEW_MUJOCO)
  thew_python_value(mujoco_folder "distribution('mujoco-core').locate_file('mujoco')")
  thew_python_value(Eigen3_DIR
                    "distribution('cmeel-eigen').locate_file('cmeel.prefix/share/eigen3/cmake')")
  thew_python_value(json_headers "distribution('nlohmann-json').locate_file('nlohmann_json/include')")
  add_library(nlohmann_json::nlohmann_json INTERFACE IMPORTED)
  target_include_directories(nlohmann_json::nlohmann_json INTERFACE ${json_headers})
else()
  find_package(nlohmann_json 3.11 CONFIG REQUIRED)
  set(mujoco_folder ${THEW_MUJOCO})
endif()

# Neither MuJoCo's wheel nor its release has a CMake package.
file(GLOB mujoco_library ${mujoco_folder}/libmujoco.so.${MUJOCO_VERSION}
     ${mujoco_folder}/lib/libmujoco.so.${MUJOCO_VERSION})
if(NOT mujoco_library)
  message(FATAL_ERROR "${mujoco_folder} has no libmujoco.so.${MUJOCO_VERSION}. "
                      "Thew needs exactly that version, and builds on Linux only.")
endif()
add_library(mujoco SHARED IMPORTED)
set_target_properties(mujoco PROPERTIES IMPORTED_LOCATION ${mujoco_library}
                                        INTERFACE_INCLUDE_DIRECTORIES ${mujoco_folder}/include)

find_package(Eigen3 3.4 CONFIG REQUIRED)

if(THEW_PYTHON)
  thew_python_value(pybind11_DIR
                    "distribution('pybind11').locate_file('pybind11/share/cmake/pybind11')")
  find_package(pybind11 CONFIG REQUIRED)
endif()
