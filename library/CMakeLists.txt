# libthew.so: the core behind one header. It shows none of the core's symbols, so a game can have
# its own Eigen and its own compiler flags.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# The Python package does not need it, so there it is built and installed only by name.
if(THEW_PYTHON)
  set(only_by_name EXCLUDE_FROM_ALL)
endif()

add_library(thew_interface OBJECT EXCLUDE_FROM_ALL simulation.cpp)
target_include_directories(thew_interface PUBLIC include)
target_link_libraries(thew_interface PRIVATE thew)
thew_reuse_headers(thew_interface)
set_target_properties(thew_interface PROPERTIES CXX_VISIBILITY_PRESET hidden UNITY_BUILD ${THEW_UNITY})

add_library(thew_library SHARED ${only_by_name} $<TARGET_OBJECTS:thew_interface>)
target_link_libraries(thew_library PRIVATE $<BUILD_INTERFACE:thew>)
target_link_options(thew_library PRIVATE LINKER:--exclude-libs,ALL)
target_compile_features(thew_library INTERFACE cxx_std_20)
target_include_directories(thew_library INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                                  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(thew_library PROPERTIES OUTPUT_NAME thew EXPORT_NAME thew
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION} INSTALL_RPATH "$ORIGIN/thew")
add_library(thew::thew ALIAS thew_library)

set(rule COMPONENT library ${only_by_name})
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/thew)
write_basic_package_version_file(thew-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(TARGETS thew_library EXPORT thew LIBRARY ${rule})
install(FILES ${mujoco_library} DESTINATION ${CMAKE_INSTALL_LIBDIR}/thew ${rule})
install(DIRECTORY include/ TYPE INCLUDE ${rule})
install(EXPORT thew NAMESPACE thew:: FILE thew-config.cmake DESTINATION ${package_folder} ${rule})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/thew-config-version.cmake DESTINATION ${package_folder} ${rule})
