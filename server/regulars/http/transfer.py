from regulars.http.api import Routes

routes = Routes()
