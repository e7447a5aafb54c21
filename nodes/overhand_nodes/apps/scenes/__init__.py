"""An application for each module. The menu finds them by itself."""
