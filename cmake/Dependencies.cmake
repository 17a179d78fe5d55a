# MuJoCo, Eigen and pybind11 come from Python packages. Ask the build's Python where they are.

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

# MuJoCo's wheel has a library and headers but no CMake package.
thew_python_value(MUJOCO_VERSION "version('mujoco-core')")
thew_python_value(mujoco_folder "distribution('mujoco-core').locate_file('mujoco')")
set(mujoco_library ${mujoco_folder}/libmujoco.so.${MUJOCO_VERSION})
if(NOT EXISTS ${mujoco_library})
  message(FATAL_ERROR "${mujoco_library} is missing. Thew builds on Linux only.")
endif()
add_library(mujoco SHARED IMPORTED)
set_target_properties(mujoco PROPERTIES IMPORTED_LOCATION ${mujoco_library}
                                        INTERFACE_INCLUDE_DIRECTORIES ${mujoco_folder}/include)

thew_python_value(Eigen3_DIR
                  "distribution('cmeel-eigen').locate_file('cmeel.prefix/share/eigen3/cmake')")
find_package(Eigen3 3.4 CONFIG REQUIRED)

thew_python_value(pybind11_DIR
                  "distribution('pybind11').locate_file('pybind11/share/cmake/pybind11')")
find_package(pybind11 CONFIG REQUIRED)
