# libthew.so: the core behind one header. It shows none of the core's symbols, so a game can have
# its own Eigen and its own compiler flags.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# The Python package does not need it, so there it is built and installed only by name.
find_path(THEW_TOML_HEADERS toml++/toml.h)
if(THEW_PYTHON)
  set(only_by_name EXCLUDE_FROM_ALL)
  if(NOT THEW_TOML_HEADERS)
    return()
  endif()
elseif(NOT THEW_TOML_HEADERS)
  message(FATAL_ERROR "The C++ library needs toml++ 3: apt-get install libtomlplusplus-dev")
endif()

# The header that is installed has the intents of the abilities that are built.
set(api ${PROJECT_SOURCE_DIR}/cpp/api)
set(headers ${CMAKE_CURRENT_BINARY_DIR}/include)
add_executable(write_header EXCLUDE_FROM_ALL ${api}/write_header.cpp)
target_link_libraries(write_header PRIVATE thew)
target_compile_options(write_header PRIVATE -O0)
configure_file(${api}/cost.h ${headers}/thew/cost.h COPYONLY)
if(THEW_TIDY)
  configure_file(${api}/thew.h ${headers}/thew/thew.h COPYONLY)
else()
  file(MAKE_DIRECTORY ${headers}/thew)
  add_custom_command(
    OUTPUT ${headers}/thew/thew.h
    COMMAND write_header ${api}/thew.h draft.h
    COMMAND ${CMAKE_COMMAND} -E copy_if_different draft.h ${headers}/thew/thew.h
    DEPENDS write_header ${api}/thew.h)
endif()

file(GLOB api_files CONFIGURE_DEPENDS ${api}/*.cpp)
list(REMOVE_ITEM api_files ${api}/write_header.cpp)
add_library(thew_interface OBJECT EXCLUDE_FROM_ALL ${api_files} ${headers}/thew/thew.h)
target_include_directories(thew_interface PUBLIC ${headers})
target_include_directories(thew_interface SYSTEM PRIVATE ${THEW_TOML_HEADERS})
target_compile_options(thew_interface PRIVATE -O1)
target_link_libraries(thew_interface PRIVATE thew)
thew_reuse_headers(thew_interface)
set_target_properties(thew_interface PROPERTIES CXX_VISIBILITY_PRESET hidden UNITY_BUILD ${THEW_UNITY})

add_library(thew_library SHARED ${only_by_name} $<TARGET_OBJECTS:thew_interface>)
target_link_libraries(thew_library PRIVATE $<BUILD_INTERFACE:thew>)
target_link_options(thew_library PRIVATE LINKER:--exclude-libs,ALL)
target_compile_features(thew_library INTERFACE cxx_std_20)
target_include_directories(thew_library INTERFACE $<BUILD_INTERFACE:${headers}>
                                                  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(thew_library PROPERTIES OUTPUT_NAME thew EXPORT_NAME thew
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION} INSTALL_RPATH "$ORIGIN/thew")
add_library(thew::thew ALIAS thew_library)

set(rule COMPONENT library ${only_by_name})
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/thew)
write_basic_package_version_file(thew-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(TARGETS thew_library EXPORT thew LIBRARY ${rule})
install(FILES ${mujoco_library} DESTINATION ${CMAKE_INSTALL_LIBDIR}/thew ${rule})
install(DIRECTORY ${headers}/ TYPE INCLUDE ${rule})
install(EXPORT thew NAMESPACE thew:: FILE thew-config.cmake DESTINATION ${package_folder} ${rule})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/thew-config-version.cmake DESTINATION ${package_folder} ${rule})
