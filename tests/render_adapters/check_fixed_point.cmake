# -mgeneral-regs-only keeps floating-point instructions out of the plain path, but a compiler may call software routines
# in their place. So its objects may need nothing but each other, memcpy and its kind, and on 32 bits the division of
# 64-bit integers.
execute_process(COMMAND ${NM} --undefined-only --demangle ${OBJECTS} OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " U [^\n]+" needed "${listing}")
if(NOT needed MATCHES "mem(cpy|set|move)")
    message(FATAL_ERROR "Clearing uses memcpy, but it is not in this listing:\n${listing}")
endif()
list(FILTER needed EXCLUDE REGEX
    " U (_?mem(cpy|set|move|cmp)|__u?(div|mod|divmod)di[34]|sinew::fixed::|_GLOBAL_OFFSET_TABLE_|__stack_chk|__(asan|ubsan|tsan|sanitizer)_)")
if(needed)
    message(FATAL_ERROR "The fixed-point path calls:${needed}")
endif()
