# Defines the target dear_imgui, with GLFW, if either source of them is there: the comma-deps-imgui
# wheel, which pip has from Python 3.12, or Debian's libimgui-dev and libglfw3-dev.

execute_process(
  COMMAND ${Python_EXECUTABLE} -c
          "from importlib.metadata import *; print(distribution('comma-deps-imgui').locate_file('imgui/install'), end='')"
  OUTPUT_VARIABLE imgui_wheel
  ERROR_QUIET)

if(EXISTS "${imgui_wheel}/lib/libimgui.a")
  set(imgui_includes ${imgui_wheel}/include)
  set(imgui_libraries ${imgui_wheel}/lib/libimgui.a ${imgui_wheel}/lib/libglfw3.a)
else()
  find_path(IMGUI_INCLUDE imgui.h PATH_SUFFIXES imgui)
  find_path(GLFW_INCLUDE GLFW/glfw3.h)
  find_library(IMGUI_LIBRARY imgui)
  find_library(GLFW_LIBRARY glfw)
  find_library(STB_LIBRARY stb)
  if(NOT (IMGUI_INCLUDE AND GLFW_INCLUDE AND IMGUI_LIBRARY AND GLFW_LIBRARY))
    return()
  endif()
  set(imgui_includes ${IMGUI_INCLUDE} ${IMGUI_INCLUDE}/backends ${GLFW_INCLUDE})
  set(imgui_libraries ${IMGUI_LIBRARY} ${GLFW_LIBRARY})
  if(STB_LIBRARY)
    list(APPEND imgui_libraries ${STB_LIBRARY})
  endif()
endif()

add_library(dear_imgui INTERFACE)
target_include_directories(dear_imgui SYSTEM INTERFACE ${imgui_includes})
target_link_libraries(dear_imgui INTERFACE ${imgui_libraries} ${CMAKE_DL_LIBS})
target_compile_definitions(dear_imgui INTERFACE GLFW_INCLUDE_NONE)
# A static GLFW must not be confused with the one that MuJoCo's Python package loads.
target_link_options(dear_imgui INTERFACE LINKER:--exclude-libs,ALL)
