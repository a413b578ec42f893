from regulars.http import directory
from regulars.http.api import Routes

routes = Routes()
routes.operations += directory.routes.operations
