@echo off
rem Runs the bot on Windows, and restarts it after a failure. See docs/hosting.md.
cd /d "%~dp0.."

:start
wirtshaus run && exit /b
rem Discord resets a token that logs in 1,000 times a day.
timeout /t 120 /nobreak
goto start
