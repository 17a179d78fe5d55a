cmake_minimum_required(VERSION 3.22)
project(game_loop LANGUAGES CXX)

find_package(thew 0.1 REQUIRED)
add_executable(game_loop game_loop.cpp)
target_link_libraries(game_loop PRIVATE thew::thew)
