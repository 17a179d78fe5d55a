# Writes OUTPUT, the definition of thew::io::PresetTexts(), from the TOML files in FILES.
set(rows "")
foreach(file IN LISTS FILES)
  cmake_path(GET file PARENT_PATH folder)
  cmake_path(GET folder FILENAME folder)
  cmake_path(GET file STEM name)
  file(READ ${file} text)
  string(APPEND rows "{\"${folder}\", \"${name}\", R\"toml(${text})toml\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"io/preset_texts.h\"\n"
                     "std::span<const thew::io::PresetText> thew::io::PresetTexts() {\n"
                     "static constexpr PresetText kTexts[] = {\n${rows}};\nreturn kTexts;\n}\n")
