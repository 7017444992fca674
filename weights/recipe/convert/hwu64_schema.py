"""Names and descriptions for HWU64, which has none of its own."""

from dataclasses import dataclass


@dataclass
class Scenario:
    """Each wording is `name: description`; a slot whose name ends in `[]` is a list."""

    wording: str
    intents: dict[str, str]
    slots: dict[str, str]


SCENARIOS = {
    "alarm": Scenario(
        "Alarms: Wake-up alarms on the device",
        {
            "query": "ListAlarms: Tell which alarms are set",
            "remove": "DeleteAlarm: Cancel an alarm",
            "set": "SetAlarm: Create a new alarm",
        },
        {
            "date": "day: Day on which the alarm rings",
            "time": "time: Clock time of the alarm",
            "timeofday": "part_of_day: Morning, evening or another part of the day",
            "event_name": "occasion: What the alarm is for",
        },
    ),
    "audio": Scenario(
        "Speaker: Controls how loud the speaker is",
        {
            "volume_down": "VolumeDown: Make the sound quieter",
            "volume_mute": "Mute: Silence the speaker",
            "volume_up": "VolumeUp: Make the sound louder",
        },
        {
            "change_amount": "amount: By how much, or to what level, the volume changes",
            "time": "mute_period: For how long or until when to stay silent",
        },
    ),
    "calendar": Scenario(
        "Calendar: The user's appointments and reminders",
        {
            "query": "CheckCalendar: Look up events or reminders",
            "remove": "RemoveEvent: Delete events from the calendar",
            "set": "AddEvent: Schedule an event or a reminder",
        },
        {
            "event_name": "event: What the event is",
            "date": "date: Day of the event",
            "time": "time: Time at which the event takes place",
            "timeofday": "part_of_day: Part of the day, such as the afternoon",
            "person": "attendee: Name of the person involved",
            "general_frequency": "repeats: How often the event recurs",
            "place_name": "location: Where the event is held",
        },
    ),
    "cooking": Scenario(
        "Cookbook: Help in the kitchen",
        {"recipe": "FindRecipe: Get a recipe or cooking advice"},
        {
            "food_type": "dish: The food to be prepared",
            "ingredient": "ingredients[]: Ingredients to use or replace",
        },
    ),
    "datetime": Scenario(
        "Clock: Dates and times around the world",
        {
            "convert": "ConvertTime: Translate a time from one zone to another",
            "query": "TellDateOrTime: Say what time or date it is",
        },
        {
            "place_name": "places[]: Cities or countries whose time is wanted",
            "time_zone": "time_zones[]: Time zones that are named",
            "time": "time: Clock time to convert",
            "date": "day: The day that is asked about",
        },
    ),
    "email": Scenario(
        "Mail: Email and the address book",
        {
            "addcontact": "AddContact: Save a new contact or address",
            "query": "CheckInbox: Look for emails that have arrived",
            "querycontact": "LookUpContact: Get a contact's details",
            "sendemail": "SendEmail: Write or answer an email",
        },
        {
            "person": "contact_name: Name of the sender, recipient or contact",
            "relation": "relationship: Who the contact is to the user, such as a boss",
            "email_address": "address: An email address",
            "personal_info": "details[]: Kinds of contact details, such as a phone number",
            "date": "day: The day that is mentioned",
        },
    ),
    "iot": Scenario(
        "SmartHome: Lights, plugs and small appliances",
        {
            "cleaning": "StartCleaning: Run the robot vacuum cleaner",
            "coffee": "MakeCoffee: Brew a coffee",
            "hue_lightchange": "ChangeLightColour: Give the lights another colour",
            "hue_lightdim": "DimLights: Lower the brightness",
            "hue_lightoff": "LightsOff: Switch the lights off",
            "hue_lightup": "BrightenLights: Raise the brightness",
            "wemo_off": "PlugOff: Switch a smart socket off",
            "wemo_on": "PlugOn: Switch a smart socket on",
        },
        {
            "house_place": "room: Part of the house",
            "color_type": "colour: Colour for the lights",
            "coffee_type": "coffee_kind: Sort of coffee to make",
            "time": "start_time: When to do it",
            "change_amount": "brightness_change: How much the brightness changes",
        },
    ),
    "lists": Scenario(
        "Lists: Shopping lists, to-do lists and others",
        {
            "createoradd": "AddToList: Start a list or put an item on one",
            "query": "ReadList: Tell which lists exist or what is on one",
            "remove": "RemoveFromList: Delete an item or a whole list",
        },
        {"list_name": "list_name: Which list is meant", "date": "day: Day that the list is for"},
    ),
    "music": Scenario(
        "MusicLibrary: Information and preferences about music",
        {
            "likeness": "RateMusic: Record what music the user likes or dislikes",
            "query": "IdentifyMusic: Answer a question about a song or a singer",
            "settings": "ChangePlayback: Shuffle, repeat or skip tracks",
        },
        {
            "artist_name": "artist: Singer or band",
            "music_genre": "genre: Style of music",
            "song_name": "song: Title of the track",
        },
    ),
    "news": Scenario(
        "News: Headlines and reports",
        {"query": "GetNews: Hear the latest news"},
        {
            "news_topic": "topic: Subject of the news",
            "media_type": "outlet: Channel, paper or site to get it from",
            "place_name": "region: Place that the news is about",
            "date": "day: Day that the news is from",
        },
    ),
    "play": Scenario(
        "Player: Plays audio and games",
        {
            "audiobook": "PlayAudiobook: Start or resume an audiobook",
            "game": "PlayGame: Start a game",
            "music": "PlayMusic: Play songs",
            "podcasts": "PlayPodcast: Play a podcast episode",
            "radio": "PlayRadio: Tune in to a radio station",
        },
        {
            "audiobook_name": "book_title: Title of the audiobook",
            "audiobook_author": "author: Who wrote the book",
            "game_name": "game: Name of the game",
            "artist_name": "artist: Performer of the music",
            "song_name": "track: Name of the song",
            "music_genre": "genre: Kind of music",
            "playlist_name": "playlist: Name of the playlist",
            "podcast_name": "podcast: Name of the podcast",
            "radio_name": "station: Name or frequency of the radio station",
        },
    ),
    "qa": Scenario(
        "Answers: Answers general questions",
        {
            "currency": "ExchangeRate: Compare the worth of currencies",
            "definition": "Define: Explain what a word means",
            "factoid": "LookUpFact: Answer a question of general knowledge",
            "maths": "Calculate: Work out a sum",
            "stock": "StockPrice: Report on a company's shares",
        },
        {
            "currency_name": "currencies[]: The currencies to compare",
            "definition_word": "term: Word or thing to define",
            "business_name": "company: Company whose stock is meant",
            "person": "person: Who the question is about",
            "place_name": "place: Place that the question is about",
            "date": "day: Day that the question is about",
        },
    ),
    "recommendation": Scenario(
        "LocalGuide: Suggests things to do",
        {
            "events": "FindEvents: Find events that are going on",
            "locations": "FindPlaces: Find shops, restaurants and sights",
            "movies": "SuggestMovie: Recommend a film to watch",
        },
        {
            "place_name": "area: Town or neighbourhood to search",
            "date": "day: When the user wants to go",
            "business_type": "kind_of_place: Type of business, such as a bar or a shop",
            "food_type": "cuisine: Food that the user wants",
            "movie_name": "film: Title of a film",
            "movie_type": "film_genre: Kind of film",
        },
    ),
    "social": Scenario(
        "SocialMedia: Reads and writes on social networks",
        {
            "post": "Post: Publish a message or a complaint",
            "query": "CheckFeed: See what is new on a social network",
        },
        {
            "business_name": "company: Business that the post is about",
            "person": "person: Name of the person concerned",
            "date": "day: Day of the activity to look at",
        },
    ),
    "transport": Scenario(
        "Travel: Trains, taxis and roads",
        {
            "query": "GetTravelInfo: Ask for timetables or directions",
            "taxi": "CallTaxi: Order a cab",
            "ticket": "BuyTrainTicket: Book a ticket for a train",
            "traffic": "CheckTraffic: Hear how busy the roads are",
        },
        {
            "origin": "origin: Where the journey starts",
            "destination": "destination: Where the user is going",
            "transport_agency": "operator: Taxi firm or ride app",
            "date": "travel_day: Day of the journey",
            "time": "travel_time: Clock time of the journey",
            "timeofday": "part_of_day: Part of the day in which to travel",
        },
    ),
    "weather": Scenario(
        "Weather: Forecasts and current conditions",
        {"query": "GetForecast: Ask about the weather"},
        {
            "date": "day: Day or period of the forecast",
            "place_name": "location: Place to get the weather for",
            "timeofday": "part_of_day: Part of the day, such as tonight",
            "time": "hour: Clock time of the forecast",
        },
    ),
}
