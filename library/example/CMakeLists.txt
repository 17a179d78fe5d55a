cmake_minimum_required(VERSION 3.22)
project(thew_examples LANGUAGES CXX)

find_package(thew 0.1 REQUIRED)
foreach(example game_loop duel)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE thew::thew)
endforeach()
