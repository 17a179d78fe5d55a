# Writes OUTPUT, the definition of thew::planning::ShippedFile(), from the skills in FILES.
set(rows "")
foreach(file IN LISTS FILES)
  cmake_path(GET file FILENAME name)
  file(SIZE ${file} size)
  file(READ ${file} digits HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${digits}")
  string(APPEND rows "if (name == \"${name}\") return {\"${bytes}\", ${size}};\n")
endforeach()
file(WRITE ${OUTPUT} "#include <string_view>\nnamespace thew::planning {\n"
                     "std::string_view ShippedFile(std::string_view name) {\n${rows}return {};\n}\n}\n")
