"""What each block and section of a context file is for."""

from ctxaudit.roles.assignment import Roles, TextRole, roles_in

__all__ = ["Roles", "TextRole", "roles_in"]
