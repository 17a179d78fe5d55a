# Drawing and input need only MuJoCo, so videos work in any build.
file(GLOB draw_files CONFIGURE_DEPENDS draw/*.cpp input/*.cpp)
add_library(thew_draw STATIC ${draw_files})
target_include_directories(thew_draw PUBLIC .)
target_link_libraries(thew_draw PUBLIC thew PRIVATE mujoco)
target_compile_options(thew_draw PRIVATE -O1)
set_target_properties(thew_draw PROPERTIES UNITY_BUILD ${THEW_UNITY} CXX_VISIBILITY_PRESET hidden)

thew_add_module(_draw bindings/draw.cpp)
target_link_libraries(_draw PRIVATE thew_draw)

include(${PROJECT_SOURCE_DIR}/cmake/DearImGui.cmake)
if(NOT TARGET dear_imgui)
  if(THEW_REQUIRE_VIEWER)
    message(FATAL_ERROR "The viewer needs Dear ImGui and GLFW: apt-get install libimgui-dev libglfw3-dev")
  endif()
  message(WARNING "Dear ImGui or GLFW is missing, so Thew is built without its viewer.")
  return()
endif()

file(GLOB app_files CONFIGURE_DEPENDS app/*.cpp)
thew_add_module(_window bindings/window.cpp ${app_files})
target_link_libraries(_window PRIVATE thew_draw dear_imgui)
install(FILES NOTICE.md DESTINATION thew)
