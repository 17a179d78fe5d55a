# Writes OUTPUT, the definition of thew::sim::Fingerprint(), from the contents of FILES and from TOOLS.
set(digests "${TOOLS}")
foreach(file IN LISTS FILES)
  file(SHA256 ${file} digest)
  string(APPEND digests ${digest})
endforeach()
string(SHA256 digest "${digests}")
string(SUBSTRING ${digest} 0 16 digest)
file(WRITE ${OUTPUT} "#include \"sim/fingerprint.h\"\n"
                     "std::string_view thew::sim::Fingerprint() { return \"${digest}\"; }\n")
