include(GNUInstallDirs)

set(manual ${PROJECT_BINARY_DIR}/gate.1)
install(TARGETS gate)
install(CODE "execute_process(COMMAND \"${PROJECT_SOURCE_DIR}/packaging/manual\" \"$<TARGET_FILE:gate>\"
                              OUTPUT_FILE \"${manual}\" COMMAND_ERROR_IS_FATAL ANY)")
install(FILES ${manual} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES packaging/gate.bash RENAME gate
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES packaging/gate.zsh RENAME _gate
        DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
