# Sets one variable to a digest of what the kernels under `root` are compiled from, and the other to
# those files. Line ends do not count, since git may change them. As a script, this writes the
# digest for ROOT to OUTPUT.
function(gputraits_kernel_digest root digest_variable files_variable)
  set(watch CONFIGURE_DEPENDS)
  if(CMAKE_SCRIPT_MODE_FILE)
    set(watch "")
  endif()
  file(GLOB_RECURSE files ${watch} ${root}/probes/*.comp ${root}/probes/*.glsl ${root}/probes/*.h
       ${root}/src/core/litmus/*.h ${root}/include/*.glsl ${root}/include/*.wgsl)
  set(digest "")
  foreach(file IN LISTS files)
    file(READ ${file} text)
    string(REPLACE "\r" "" text "${text}")
    string(SHA256 digest "${digest}${text}")
  endforeach()
  set(${digest_variable} ${digest} PARENT_SCOPE)
  set(${files_variable} ${files} PARENT_SCOPE)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  gputraits_kernel_digest(${ROOT} digest files)
  file(WRITE ${OUTPUT} ${digest})
endif()
